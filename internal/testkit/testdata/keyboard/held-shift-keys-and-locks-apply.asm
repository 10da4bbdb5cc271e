	cpu 8086
	org 100h
again:
	mov ah, 0
	int 16h
	test al, al
	jnz .show
	mov al, ah
.show:
	mov ah, 0Eh
	int 10h
	jmp again
