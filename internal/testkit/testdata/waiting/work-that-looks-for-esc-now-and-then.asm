	cpu 8086
	org 100h
	mov word [2000h], 3000
work:
	mov ah, 1
	int 16h
	dec word [2000h]
	jnz work
	mov ax, 4C05h
	int 21h
