	cpu 8086
	org 100h
frame:
	mov ah, 0
	int 1Ah
	mov bx, dx
same:
	mov ah, 0
	int 1Ah
	cmp dx, bx
	je same
	mov ah, 1
	int 16h
	mov al, '.'
	jz draw
	mov ah, 0
	int 16h
draw:
	mov ah, 0Eh
	xor bx, bx
	int 10h
	jmp frame
