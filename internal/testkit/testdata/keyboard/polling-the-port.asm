	cpu 8086
	org 100h
again:
	in al, 60h
	dec al
	jnz again
	mov ax, 4C01h
	int 21h
