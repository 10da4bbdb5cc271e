	cpu 8086
	org 100h
frame:
	hlt
	mov ax, 0E2Eh
	int 10h
	jmp frame
