	cpu 8086
	org 100h
	mov ax, 0E41h
	int 10h
again:
	hlt
	jmp again
