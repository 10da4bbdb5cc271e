	cpu 8086
	org 100h
	mov dx, swap
	mov ax, 2515h
	int 21h
	mov ah, 0
	int 16h
	mov ah, 4Ch
	int 21h
swap:
	cmp al, 1Eh
	jne .other
	clc
	retf 2
.other:
	cmp al, 30h
	jne .pass
	mov al, 2Eh
.pass:
	stc
	retf 2
