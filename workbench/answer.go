package workbench

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/cpnx/cpnx/workbench/internal/worker"
)

// nothing stands for the arguments or the result of a request that has none.
type nothing struct{}

// answer makes a handler that takes and gives JSON. An error becomes a [worker.Failure] with status 422.
func answer[Args, Result any](do func(context.Context, Args) (Result, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		data, err := respond(r, do)
		if err != nil {
			w.WriteHeader(http.StatusUnprocessableEntity)
			data, _ = json.Marshal(worker.FailureOf(err)) // it is only text
		}
		w.Write(data)
	})
}

func respond[Args, Result any](r *http.Request, do func(context.Context, Args) (Result, error)) ([]byte, error) {
	// The server notices that a window has gone only once it has read all that the window sent.
	body, err := io.ReadAll(r.Body)
	var args Args
	if err == nil && len(body) > 0 {
		err = json.Unmarshal(body, &args)
	}
	if err != nil {
		return nil, fmt.Errorf("the request cannot be read: %w", err)
	}
	result, err := do(r.Context(), args)
	if err != nil {
		return nil, err
	}
	return json.Marshal(result)
}

// onNet is [answer] for a request about the open net.
func onNet[Args, Result any](s *Server, do func(*session, context.Context, Args) (Result, error)) http.Handler {
	return answer(func(ctx context.Context, args Args) (result Result, err error) {
		open := s.current()
		if open == nil {
			return result, errors.New("no net is open")
		}
		return do(open, ctx, args)
	})
}
