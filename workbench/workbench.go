// Package workbench serves a window in the browser in which nets are drawn, played and analysed.
//
// It listens on loopback, answers only at a secret address, and reaches only one folder. All that runs a model's ML
// runs in further processes, which the program provides by calling [Work].
package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cpnx/cpnx/cpn"
	"github.com/cpnx/cpnx/internal/sysmem"
	"github.com/cpnx/cpnx/workbench/internal/guard"
	"github.com/cpnx/cpnx/workbench/internal/jobs"
	"github.com/cpnx/cpnx/workbench/internal/topics"
	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// Options say what a [Server] opens, and what its tasks may use.
type Options struct {
	// Path is a net, the name for a new one, or a folder to choose from. Empty text is the current folder.
	Path string
	// Worker is a program, with its arguments, that calls [Work].
	Worker []string
	// Port is on 127.0.0.1. Zero picks a free one.
	Port   int
	Limits cpn.Limits
	// Encoding overrides what files declare.
	Encoding string
	// MaxMemory bounds the process of each task. Zero allows each three eighths of what is available.
	MaxMemory int64
	// Timeout bounds each task, unless it is zero.
	Timeout time.Duration
}

// Server is a workbench that has one net open at a time, for any number of windows.
type Server struct {
	options  Options
	folder   *os.Root
	listener net.Listener
	guard    *guard.Guard
	board    *topics.Board

	// mutex is held while one net takes the place of another.
	mutex   sync.Mutex
	session *session
	opened  int
}

// Listen opens the net and the port. [Server.Serve] must follow, and releases both.
func Listen(ctx context.Context, options Options) (*Server, error) {
	if len(options.Worker) == 0 {
		return nil, errors.New("a workbench needs a worker command")
	}
	page, err := window()
	if err != nil {
		return nil, err
	}
	options.MaxMemory = cmp.Or(options.MaxMemory, sysmem.DefaultLimit()/2)
	folder, name := filepath.Split(options.Path)
	if info, err := os.Stat(options.Path); err == nil && info.IsDir() {
		folder, name = options.Path, ""
	}
	root, err := os.OpenRoot(cmp.Or(folder, "."))
	if err != nil {
		return nil, err
	}
	s := &Server{options: options, folder: root, board: topics.New()}
	s.board.Publish("opened", nil)
	if name != "" {
		err = s.open(ctx, name)
	}
	if err == nil {
		s.listener, err = net.Listen("tcp", fmt.Sprint("127.0.0.1:", options.Port))
	}
	if err != nil {
		return nil, errors.Join(err, s.close())
	}
	s.guard = guard.New(s.listener.Addr().(*net.TCPAddr).Port, s.routes(page))
	return s, nil
}

// URL is the address of the window. Whoever knows it can use the workbench.
func (s *Server) URL() string { return s.guard.URL() }

// Invite returns an address that leads to the window once. It suits a command line, which other users can read.
func (s *Server) Invite() string { return s.guard.Invite() }

// Serve answers until the context ends. It then ends all tasks, and keeps unsaved work for the next time.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{Handler: s.guard, ReadHeaderTimeout: time.Minute, ErrorLog: log.New(io.Discard, "", 0)}
	defer context.AfterFunc(ctx, func() { server.Close() })()
	err := server.Serve(s.listener)
	if errors.Is(err, http.ErrServerClosed) {
		err = nil
	}
	return errors.Join(err, s.close())
}

func (s *Server) close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return errors.Join(s.replaceSession(nil), s.folder.Close())
}

// Work does the tasks of a [Server] that has started this process. It takes standard input and output, and the process
// must exit when it returns.
func Work(ctx context.Context, in io.Reader, out io.Writer) error {
	return worker.Serve(ctx, in, out, new(jobs.Desk).Do)
}

func (s *Server) routes(page http.Handler) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("GET /{$}", page)
	mux.HandleFunc("GET /icon.svg", serveIcon)
	mux.Handle("GET /api/events", s.board)
	mux.Handle("POST /api/state", answer(s.state))
	mux.Handle("POST /api/folder", answer(s.listFolder))
	mux.Handle("POST /api/open", answer(s.openChosen))
	mux.Handle("POST /api/page", onNet(s, (*session).drawPage))
	mux.Handle("POST /api/spots", onNet(s, (*session).placeTokens))
	mux.Handle("POST /api/check", onNet(s, (*session).checkAgain))
	mux.Handle("POST /api/call", onNet(s, (*session).call))
	mux.Handle("POST /api/start", onNet(s, (*session).start))
	mux.Handle("POST /api/stop", onNet(s, (*session).stop))
	s.editRoutes(mux)
	return http.MaxBytesHandler(mux, 2*s.options.Limits.OrDefaults().InputBytes)
}
