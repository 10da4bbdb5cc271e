	cpu 8086
	org 100h
%include "hook9.inc"
	mov ah, 0
	int 16h
	call hex
	mov al, [count]
	call hex
	mov ah, 0
	int 16h
	mov al, [count]
	call hex
	jmp $
handler:
	inc byte [cs:count]
	jmp far [cs:old]
count:
	db 0
