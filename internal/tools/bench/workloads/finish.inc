; Print DX:AX as 8 hex digits and CR LF, then exit with status 0.
finish: push ax
        mov ax, dx
        call hex16
        pop ax
        call hex16
        mov dx, crlf
        mov ah, 9
        int 21h
        mov ax, 4C00h
        int 21h
hex16:  mov bx, ax
        mov si, 4
.digit: mov cl, 4
        rol bx, cl
        mov dl, bl
        and dl, 0Fh
        add dl, '0'
        cmp dl, '9'
        jbe .put
        add dl, 7
.put:   mov ah, 2
        int 21h
        dec si
        jnz .digit
        ret
crlf:   db 13, 10, '$'
