.model small
.stack 100h

.data
list    dw 13, 27, 38, 49, 49, 65, 76, 97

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
        ret
sort endp
end main
