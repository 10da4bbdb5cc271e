	cpu 8086
	org 100h
%include "hook9.inc"
.frame:
	hlt
	cmp byte [code], 4Dh
	jne .still
	mov ax, 0E3Eh
	int 10h
.still:
	inc word [frames]
	jmp .frame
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
frames:
	dw 0
