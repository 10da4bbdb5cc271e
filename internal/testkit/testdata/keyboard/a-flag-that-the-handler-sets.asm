	cpu 8086
	org 100h
%include "hook9.inc"
.idle:
	cmp byte [code], 81h
	jne .idle
	mov ax, 4C09h
	int 21h
handler:
	push ax
	in al, 60h
	mov [cs:code], al
	mov al, 20h
	out 20h, al
	pop ax
	iret
code:
	db 0
