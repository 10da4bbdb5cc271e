	cpu 8086
	org 100h
ask:
	mov ah, 1
	int 16h
	mov ah, 0
	int 1Ah
	cmp dx, 1020
	jb ask
	ret
