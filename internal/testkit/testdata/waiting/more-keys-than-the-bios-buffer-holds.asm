	cpu 8086
	org 100h
again:
	mov ah, 1
	int 21h
	cmp al, 13
	jne again
	ret
