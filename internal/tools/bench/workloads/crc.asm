; Bit-at-a-time CRC-32 (zlib's) over ROUNDS copies of 16 KiB of LCG bytes.
; Register ALU, shifts through carry, one unpredictable branch a bit.
; Expected output: 601C2E7A CR LF
        cpu 8086
        org 100h
%ifndef ROUNDS
%define ROUNDS 256
%endif
BUF     equ 2000h
LEN     equ 4000h
        cld
        mov di, BUF
        mov cx, LEN
        mov ax, 1
        mov bx, 25173
fill:   mul bx                  ; x = x*25173 + 13849; keep the high byte
        add ax, 13849
        mov [di], ah
        inc di
        loop fill
        mov dx, 0FFFFh          ; crc in DX:BX
        mov bx, dx
        mov bp, ROUNDS
round:  mov si, BUF
.byte:  lodsb
        xor bl, al
        mov cx, 8
.bit:   shr dx, 1
        rcr bx, 1
        jnc .skip
        xor dx, 0EDB8h
        xor bx, 8320h
.skip:  loop .bit
        cmp si, BUF+LEN
        jne .byte
        dec bp
        jnz round
        mov ax, bx
        not ax
        not dx
        jmp finish

%include "finish.inc"
