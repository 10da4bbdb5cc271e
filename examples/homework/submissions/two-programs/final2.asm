        org 100h
        int 20h
