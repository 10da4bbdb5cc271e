	cpu 8086
	org 100h
spin:
	inc word [2000h]
	mov ah, 1
	int 16h
	jz spin
	mov ah, 4Ch
	int 21h
