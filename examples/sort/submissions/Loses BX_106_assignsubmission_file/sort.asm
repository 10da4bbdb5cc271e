.model small
.stack 100h

.data
list    dw 49, 38, 65, 97, 76, 13, 27, 49

.code
main proc
        mov ax, @data
        mov ds, ax
        mov si, offset list
        mov cx, 8
        call sort
        mov ax, 4C00h
        int 21h
main endp

sort proc
        cmp cx, 2
        jb done
        dec cx
pass:   mov bx, cx
        mov di, si
pair:   mov ax, [di]
        cmp ax, [di+2]
        jle next
        xchg ax, [di+2]
        mov [di], ax
next:   add di, 2
        dec bx
        jnz pair
        loop pass
done:   ret
sort endp
end main
