; Recursive Fibonacci as a compiler writes it: stack frames, far pointers, far calls.
; Prints the number of calls and the result.
; Expected output: 09CDC7E2 CR LF
        cpu 8086
        org 100h
        mov [counter+2], ds
        mov [entry+2], cs
        mov ax, 33
        push ax
        call fib
        pop cx
        mov dx, [calls]
        jmp finish

fib:    push bp
        mov bp, sp
        sub sp, 2
        push si
        les bx, [counter]
        inc word [es:bx]
        mov si, [bp+4]
        cmp si, 2
        jge .split
        push si
        call far [entry]
        jmp .done
.split: lea ax, [si-1]
        push ax
        call fib
        add sp, 2
        mov [bp-2], ax
        lea ax, [si-2]
        push ax
        call fib
        add sp, 2
        add ax, [bp-2]
.done:  pop si
        mov sp, bp
        pop bp
        ret

leaf:   push bp
        mov bp, sp
        mov ax, [bp+6]
        pop bp
        retf 2

calls:   dw 0
counter: dw calls, 0
entry:   dw leaf, 0
%include "finish.inc"
