; Installs the routine at "handler" as INT 9, and keeps the old one at "old".
	mov ax, 3509h
	int 21h
	mov [old], bx
	mov [old+2], es
	mov dx, handler
	mov ax, 2509h
	int 21h
	jmp short main
old:
	dd 0
hex:
	push ax
	push ax
	mov cl, 4
	shr al, cl
	call .digit
	pop ax
	call .digit
	mov ax, 0E20h
	int 10h
	pop ax
	ret
.digit:
	and al, 15
	cmp al, 10
	sbb al, 69h
	das
	mov ah, 0Eh
	int 10h
	ret
main:
