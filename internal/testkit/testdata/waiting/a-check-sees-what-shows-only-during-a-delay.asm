	cpu 8086
	org 100h
	mov cx, 20
frame:
	hlt
	mov ah, 1
	int 16h
	loop frame
	mov ax, 0E21h
	int 10h
	mov cx, 10
delay:
	hlt
	loop delay
	mov ax, 3
	int 10h
	mov ah, 0
	int 16h
