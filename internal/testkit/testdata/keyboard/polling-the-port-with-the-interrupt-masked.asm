	cpu 8086
	org 100h
	in al, 21h
	or al, 2
	out 21h, al
	xor bl, bl
again:
	in al, 64h
	test al, 1
	jz again
	in al, 60h
	inc bl
	cmp al, 9Ch
	jne again
	mov al, bl
	mov ah, 4Ch
	int 21h
