	cpu 8086
	org 100h
spin:
	mov bx, [8000h]
	inc byte [bx+2000h]
	inc bx
	and bh, 3Fh
	mov [8000h], bx
	xor bx, bx
	mov ax, 100h
	int 16h
	jz spin
	mov ah, 4Ch
	int 21h
