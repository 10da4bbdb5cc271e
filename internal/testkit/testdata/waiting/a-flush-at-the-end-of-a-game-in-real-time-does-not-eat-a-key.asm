	cpu 8086
	org 100h
	mov cx, 20
frame:
	hlt
	mov ah, 1
	int 16h
	loop frame
	mov cx, 30
delay:
	hlt
	loop delay
flush:
	mov ah, 1
	int 16h
	pushf
	mov ah, 0
	int 16h
	popf
	jnz flush
	mov ah, 4Ch
	int 21h
