.model small
.stack 100h
.data
list    dw 49, 38, 65, 97, 76, 13, 27, 49
.code
        .startup
        lea si, list
        mov cx, lengthof list
        call sort
        .exit 0

; An insertion sort.
sort proc uses bx
        mov dx, 1
more:   cmp dx, cx
        jae done
        mov bx, dx
        shl bx, 1
        mov ax, [bx+si]
shift:  cmp ax, [bx+si-2]
        jge place
        push [bx+si-2]
        pop [bx+si]
        sub bx, 2
        jnz shift
place:  mov [bx+si], ax
        inc dx
        jmp more
done:   ret
sort endp
end
