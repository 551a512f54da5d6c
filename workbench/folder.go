package workbench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cpnx/cpnx"
	"github.com/cpnx/cpnx/examples"
	"github.com/cpnx/cpnx/workbench/internal/document"
	"github.com/cpnx/cpnx/workbench/internal/topics"
)

type folderListing struct {
	Path string   `json:"path"`
	Nets []string `json:"nets"`
}

func (s *Server) listFolder(context.Context, nothing) (folderListing, error) {
	listing := folderListing{Nets: []string{}}
	entries, err := fs.ReadDir(s.folder.FS(), ".")
	if err != nil {
		return listing, err
	}
	for _, entry := range entries {
		name := entry.Name()
		if info, err := s.folder.Stat(name); err == nil && info.Mode().IsRegular() && mayBeNet(name) {
			listing.Nets = append(listing.Nets, name)
		}
	}
	listing.Path, err = filepath.Abs(s.folder.Name())
	return listing, err
}

func mayBeNet(name string) bool {
	extension := strings.ToLower(filepath.Ext(name))
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(cpnx.Formats(), func(f cpnx.Format) bool {
		return f.Kind != "" && slices.Contains(f.Extensions, extension)
	})
}

// chosenNet is a file of the folder, which need not exist yet.
type chosenNet struct {
	Name string
	// Example copies the bundled file of that name into the folder first. New refuses a file that exists.
	Example, New bool
}

func (s *Server) openChosen(ctx context.Context, chosen chosenNet) (nothing, error) {
	if !filepath.IsLocal(chosen.Name) || chosen.Name != filepath.Base(chosen.Name) {
		return nothing{}, fmt.Errorf("%q is not the name of a file in this folder", chosen.Name)
	}
	if chosen.Example {
		if err := s.copyExample(chosen.Name); err != nil {
			return nothing{}, err
		}
	}
	switch info, err := s.folder.Stat(chosen.Name); {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nothing{}, err
	case chosen.New:
		return nothing{}, fmt.Errorf("%s exists already: choose another name", chosen.Name)
	case !info.Mode().IsRegular():
		return nothing{}, fmt.Errorf("%s is not a plain file", chosen.Name)
	}
	return nothing{}, s.open(ctx, chosen.Name)
}

func (s *Server) copyExample(name string) error {
	data, err := examples.Files.ReadFile(name)
	if err != nil {
		return fmt.Errorf("there is no example %q", name)
	}
	file, err := s.folder.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		if old, err := s.folder.ReadFile(name); err != nil || !bytes.Equal(old, data) {
			return fmt.Errorf("the folder has a %s that differs from the example: open or rename that one", name)
		}
		return nil
	} else if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Close()); err != nil {
		s.folder.Remove(name)
	}
	return err
}

// open leaves the present net open if the other cannot be read.
func (s *Server) open(ctx context.Context, name string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.session != nil && s.session.document.Snapshot().Name == name {
		return nil
	}
	options := cpnx.Options{Limits: s.options.Limits, Encoding: s.options.Encoding}
	opened, err := document.OpenWith(ctx, filepath.Join(s.folder.Name(), name), options, s.options.convert)
	if err != nil {
		return err
	}
	return s.replaceSession(opened)
}

func (s *Server) replaceSession(next *document.Document) (err error) {
	if s.session != nil {
		err = s.session.close()
		s.session = nil
	}
	if next != nil {
		// A window starts afresh when it sees this, so it never shows a part of each net.
		s.opened++
		s.board.Publish("opened", fmt.Append(nil, s.opened))
		for _, topic := range append([]string{"play"}, taskNames...) {
			s.board.Publish(topic, nil)
		}
		s.session = newSession(next, s.board, s.options)
	}
	return err
}

func (s *Server) current() *session {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.session
}

// state returns what a window lacks, with every edit so far. It spares the window a wait for the stream of events.
func (s *Server) state(_ context.Context, known struct{ Serial int }) ([]topics.Message, error) {
	if open := s.current(); open != nil {
		open.announce()
	}
	messages, _ := s.board.Since(known.Serial)
	return append([]topics.Message{}, messages...), nil
}
