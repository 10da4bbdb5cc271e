package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"time"
)

// fileTime is fixed, so that the same source always gives the same checksums.
var fileTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// pack makes a platform's archive, in which all lies in one folder of the same name.
func pack(p platform, version string, files []file) (name string, archive []byte, err error) {
	folder := fmt.Sprintf("com86_%s_%s_%s", version, p.os, p.arch)
	extension, writeArchive := ".tar.gz", writeTarGz
	if p.os == "windows" {
		extension, writeArchive = ".zip", writeZip
	}
	var out bytes.Buffer
	err = writeArchive(&out, folder, files)
	return folder + extension, out.Bytes(), err
}

func (f file) mode() fs.FileMode {
	if f.executable {
		return 0o755
	}
	return 0o644
}

func writeTarGz(out io.Writer, folder string, files []file) error {
	compressed := gzip.NewWriter(out)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: path.Join(folder, f.name), Size: int64(len(f.content)), Mode: int64(f.mode()), ModTime: fileTime}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.content); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(out io.Writer, folder string, files []file) error {
	archive := zip.NewWriter(out)
	for _, f := range files {
		header := &zip.FileHeader{Name: path.Join(folder, f.name), Method: zip.Deflate, Modified: fileTime}
		header.SetMode(f.mode())
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.content); err != nil {
			return err
		}
	}
	return archive.Close()
}
