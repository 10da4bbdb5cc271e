	cpu 8086
	org 100h
	mov ax, 40h
	mov es, ax
again:
	mov ax, [es:1Ah]
	cmp ax, [es:1Ch]
	je again
	mov ah, 0
	int 16h
	mov ah, 0Eh
	int 10h
	jmp again
