; Only a sketch.
        mov ax, [si]
