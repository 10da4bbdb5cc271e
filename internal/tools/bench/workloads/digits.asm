; 1,200 digits of pi by the spigot method, ROUNDS times; prints a sum of them.
; Multiplication and division, with the remainders in a far segment.
; Expected output: 2CC497C3 CR LF
        cpu 8086
        org 100h
ROUNDS  equ 2
DIGITS  equ 1200
TERMS   equ DIGITS * 10 / 3
        mov ax, cs
        add ax, 1000h
        mov es, ax
round:  xor di, di
        mov cx, TERMS + 1
        mov ax, 2
        rep stosw
        mov word [left], DIGITS
digit:  mov cx, TERMS
        xor si, si              ; the carry
        mov di, 2 * TERMS
term:   mov ax, si
        mul cx
        mov si, ax
        mov bp, dx
        mov ax, 10
        mul word [es:di]
        add ax, si
        adc dx, bp
        mov bx, cx
        shl bx, 1
        dec bx
        cmp cx, 1
        jne .split
        mov bx, 10
.split: div bx
        mov [es:di], dx
        mov si, ax
        sub di, 2
        loop term
        rol word [sum], 1
        add [sum], si
        add [sum+2], si
        dec word [left]
        jnz digit
        dec word [rounds]
        jnz round
        mov ax, [sum]
        mov dx, [sum+2]
        jmp finish
rounds: dw ROUNDS
left:   dw 0
sum:    dd 0
%include "finish.inc"
