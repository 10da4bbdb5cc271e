; Insertion sort of 256 16-byte records (letters a-d) with REPE CMPSB and
; REP MOVSW, refilled each round from an LCG; prints a running sum of the result.
; Expected output: 94D63C49 CR LF
        cpu 8086
        org 100h
%ifndef ROUNDS
%define ROUNDS 600
%endif
RECS    equ 2000h
LEN     equ 1000h
KEY     equ 1F00h               ; 16 bytes
SEED    equ 1F10h
SUM     equ 1F12h               ; dword
LEFT    equ 1F16h
        cld
        mov word [SEED], 1
        mov word [SUM], 0
        mov word [SUM+2], 0
        mov word [LEFT], ROUNDS
round:  mov di, RECS
        mov cx, LEN-1           ; an odd count, so that rounds differ
        mov bx, [SEED]
        mov al, 'a'
        stosb
.fill:  mov ax, 25173
        mul bx
        add ax, 13849
        mov bx, ax
        mov al, ah
        rol al, 1
        rol al, 1
        and al, 3
        add al, 'a'
        stosb
        loop .fill
        mov [SEED], bx
        mov bp, RECS+16
.outer: mov si, bp              ; lift the record out
        mov di, KEY
        mov cx, 8
        rep movsw
        mov bx, bp              ; BX = the hole
.inner: lea si, [bx-16]
        mov di, KEY
        mov cx, 16
        repe cmpsb
        jbe .place
        lea si, [bx-16]
        mov di, bx
        mov cx, 8
        rep movsw
        sub bx, 16
        cmp bx, RECS
        ja .inner
.place: mov si, KEY
        mov di, bx
        mov cx, 8
        rep movsw
        add bp, 16
        cmp bp, RECS+LEN
        jb .outer
        mov si, RECS
        mov cx, LEN/2
        mov bx, [SUM]
        mov dx, [SUM+2]
.sum:   lodsw                   ; b = rol(b,1) + word; d += b
        rol bx, 1
        add bx, ax
        add dx, bx
        loop .sum
        mov [SUM], bx
        mov [SUM+2], dx
        dec word [LEFT]
        jz .end
        jmp round
.end:   mov ax, bx
        jmp finish

%include "finish.inc"
