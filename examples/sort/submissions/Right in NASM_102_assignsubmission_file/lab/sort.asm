        org 100h
        mov si, list
        mov cx, 8
        call sort
        ret

; A selection sort.
sort:   push si
.first: sub cx, 1
        jbe .done
        mov di, si
        mov dx, cx
.other: add di, 2
        mov ax, [di]
        cmp ax, [si]
        jge .next
        xchg ax, [si]
        mov [di], ax
.next:  dec dx
        jnz .other
        add si, 2
        jmp .first
.done:  pop si
        ret

list:   dw 49, 38, 65, 97, 76, 13, 27, 49
