; A hot loop that rewrites one of its own immediates and one of its own opcodes
; every time round. Each change is to an instruction that has already run.
; Expected output: 9DDCF636 CR LF
        cpu 8086
        org 100h
        xor ax, ax
        xor dx, dx
        mov bp, 100
round:  xor cx, cx
again:  add ax, strict word 1234h
opcode: add dx, ax
        rol ax, 1
        mov [again+1], dx
        xor byte [opcode], 30h  ; ADD to XOR and back
        loop again
        dec bp
        jnz round
        jmp finish
%include "finish.inc"
