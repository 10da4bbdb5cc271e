	cpu 8086
	org 100h
down:
	mov ah, 2
	int 16h
	test al, 3
	jz down
	mov ah, 0Eh
	or al, "0"
	int 10h
up:
	mov ah, 2
	int 16h
	test al, 3
	jnz up
	jmp down
