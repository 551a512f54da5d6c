exception BlockingNotSupported and NonblockingNotSupported and RandomAccessNotSupported and ClosedStream
datatype buffer_mode = NO_BUF | LINE_BUF | BLOCK_BUF
