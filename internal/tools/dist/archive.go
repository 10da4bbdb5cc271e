package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"testing/fstest"
	"time"
)

// fileTime is fixed, so that the same source always gives the same checksums.
var fileTime = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// pack makes a platform's archive, in which all lies in one folder of the same name.
func pack(p platform, version string, contents files) (name string, archive []byte, err error) {
	folder := fmt.Sprintf("com86_%s_%s_%s", version, p.os, p.arch)
	tree := fstest.MapFS{}
	for name, data := range contents {
		file := &fstest.MapFile{Data: data, Mode: 0o644, ModTime: fileTime}
		if name == p.binary() {
			file.Mode = 0o755
		}
		tree[path.Join(folder, name)] = file
		for dir := path.Dir(path.Join(folder, name)); dir != "."; dir = path.Dir(dir) {
			tree[dir] = &fstest.MapFile{Mode: fs.ModeDir | 0o755, ModTime: fileTime}
		}
	}
	var out bytes.Buffer
	if p.os == "windows" {
		zipped := zip.NewWriter(&out)
		err = errors.Join(zipped.AddFS(tree), zipped.Close())
		return folder + ".zip", out.Bytes(), err
	}
	compressed := gzip.NewWriter(&out)
	tarred := tar.NewWriter(compressed)
	err = errors.Join(tarred.AddFS(tree), tarred.Close(), compressed.Close())
	return folder + ".tar.gz", out.Bytes(), err
}
