	cpu 8086
	org 100h
delay:
	mov ah, 0
	int 1Ah
	cmp dx, 100
	jb delay
	mov ax, 0E21h
	int 10h
	mov ah, 0
	int 16h
