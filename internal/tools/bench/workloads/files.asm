; Writes a file of 64 KiB in records of 128 bytes, then reads it back through a
; checksum, as a small database or a compiler would; ROUNDS times.
; Expected output: D50818DE CR LF
        cpu 8086
        org 100h
ROUNDS  equ 300
RECORD  equ 2000h
round:  mov dx, name
        xor cx, cx
        mov ah, 3Ch
        int 21h
        mov bx, ax
        mov bp, 512
write:  mov di, RECORD
        mov cx, 64
        mov ax, [seed]
.fill:  rol ax, 1
        add ax, 13849
        stosw
        loop .fill
        mov [seed], ax
        mov ah, 40h
        call record
        dec bp
        jnz write
        mov ax, 4200h
        xor cx, cx
        xor dx, dx
        int 21h
read:   mov ah, 3Fh
        call record
        mov cx, ax
        jcxz close
        mov si, RECORD
        mov dx, [sum]
        xor ah, ah
.sum:   lodsb
        rol dx, 1
        add dx, ax
        loop .sum
        mov [sum], dx
        add [sum+2], dx
        jmp read
close:  mov ah, 3Eh
        int 21h
        dec word [rounds]
        jnz round
        mov dx, name
        mov ah, 41h
        int 21h
        mov ax, [sum]
        mov dx, [sum+2]
        jmp finish
record: mov cx, 128
        mov dx, RECORD
        int 21h
        ret
name:   db 'WORK.TMP', 0
rounds: dw ROUNDS
seed:   dw 1
sum:    dd 0
%include "finish.inc"
