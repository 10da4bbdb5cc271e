	cpu 8086
	org 100h
	mov ax, 0Ch
	mov cx, 0Ch
	mov dx, handler
	int 33h
	jmp $
handler:
	add al, "0"
	mov ah, 0Eh
	int 10h
	mov al, cl
	int 10h
	retf
