; Full tic-tac-toe negamax, no pruning (549946 nodes a round, value 0).
; Prints total nodes plus the root values. Call/ret, stack and branch heavy.
; Expected output: 002190E8 CR LF
        cpu 8086
        org 100h
%ifndef ROUNDS
%define ROUNDS 4
%endif
BOARD   equ 2000h               ; 9 bytes: 0 empty, 1 X, 2 O
NODES   equ 2010h               ; dword
LEFT    equ 2014h
        cld
        mov di, BOARD
        mov cx, 10
        xor ax, ax
        rep stosw
        mov word [LEFT], ROUNDS
round:  mov dx, 0901h
        call search
        cbw
        add [NODES], ax
        dec word [LEFT]
        jnz round
        mov ax, [NODES]
        mov dx, [NODES+2]
        jmp finish

; DL = side to move, DH = empty cells. Returns the value in AL; keeps CX, DX, DI.
search: add word [NODES], 1
        adc word [NODES+2], 0
        call lost
        jnc .open
        mov al, -1
        ret
.open:  xor al, al
        test dh, dh
        jz .done
        push cx
        push di
        mov cl, -2              ; best so far
        mov di, BOARD
.cell:  cmp byte [di], 0
        jne .next
        mov [di], dl
        xor dl, 3
        dec dh
        call search
        inc dh
        xor dl, 3
        mov byte [di], 0
        neg al
        cmp al, cl
        jle .next
        mov cl, al
.next:  inc di
        cmp di, BOARD+9
        jb .cell
        mov al, cl
        pop di
        pop cx
.done:  ret

; CF = 1 if the opponent of DL has a line.
lost:   mov si, lines
        mov ah, dl
        xor ah, 3
        xor bh, bh
.line:  mov bl, [si]
        cmp [BOARD+bx], ah
        jne .no
        mov bl, [si+1]
        cmp [BOARD+bx], ah
        jne .no
        mov bl, [si+2]
        cmp [BOARD+bx], ah
        jne .no
        stc
        ret
.no:    add si, 3
        cmp si, lines+24
        jb .line
        clc
        ret
lines:  db 0,1,2, 3,4,5, 6,7,8, 0,3,6, 1,4,7, 2,5,8, 0,4,8, 2,4,6

%include "finish.inc"
