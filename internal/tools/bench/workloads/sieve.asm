; Sieve of Eratosthenes below a limit that shrinks by one each round.
; Prints the 32-bit sum of all primes found. Byte stores, compares, short loops.
; Expected output: 359EC530 CR LF
        cpu 8086
        org 100h
%ifndef ROUNDS
%define ROUNDS 400
%endif
FLAGS   equ 2000h
SUM     equ 1F00h               ; dword
LEFT    equ 1F04h
        cld
        mov word [SUM], 0
        mov word [SUM+2], 0
        mov word [LEFT], ROUNDS
        mov bp, 30000           ; limit
round:  mov di, FLAGS
        mov cx, bp
        mov al, 1
.fill:  mov [di], al
        inc di
        loop .fill
        mov si, 2
.scan:  cmp byte [FLAGS+si], 0
        je .next
        add [SUM], si
        adc word [SUM+2], 0
        mov bx, si
        jmp .test
.mark:  mov byte [FLAGS+bx], 0
.test:  add bx, si
        cmp bx, bp
        jb .mark
.next:  inc si
        cmp si, bp
        jb .scan
        dec bp
        dec word [LEFT]
        jnz round
        mov ax, [SUM]
        mov dx, [SUM+2]
        jmp finish

%include "finish.inc"
