	cpu 8086
	org 100h
%include "hook9.inc"
	jmp $
handler:
	push ax
	push cx
	in al, 60h
	call hex
	mov al, 20h
	out 20h, al
	pop cx
	pop ax
	iret
