	cpu 8086
	org 100h
%include "hook9.inc"
	mov bx, 20
.delay:
	xor cx, cx
	loop $
	dec bx
	jnz .delay
	push ds
	lds dx, [old]
	mov ax, 2509h
	int 21h
	pop ds
	mov al, [count]
	call hex
	jmp $
handler:
	inc byte [cs:count]
	jmp far [cs:old]
count:
	db 0
