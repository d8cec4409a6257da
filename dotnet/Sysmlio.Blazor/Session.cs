using System.Text.Json;
using Microsoft.JSInterop;

namespace Sysmlio.Blazor;

/// <summary>The connection to one Worker, through js/blazor/src/session.ts.</summary>
/// <remarks>
/// No call of the session gets the caller's token, since its result would then never be disposed of. The caller just
/// stops waiting. An empty token is passed all the same, because that turns off Blazor Server's timeout of a minute.
/// </remarks>
internal sealed class Session(IJSObjectReference session) : IAsyncDisposable
{
    private const string ModulePath = "./_content/Sysmlio.Blazor/session.js";

    /// <summary>Under Blazor Server, this is how much of the server's memory one browser's reply may take.</summary>
    private const int MaxReplyBytes = 64 << 20;

    private int isDisposed;

    public static async Task<Session> StartAsync(IJSRuntime js, CancellationToken cancellationToken)
    {
        try
        {
            // The module is the page's own, so the caller may give up on its download.
            await using var module = await js.InvokeAsync<IJSObjectReference>("import", cancellationToken, ModulePath);
            return new Session(await module.InvokeAsync<IJSObjectReference>("createSession", CancellationToken.None));
        }
        catch (JSException failure)
        {
            throw BrowserFailure(failure);
        }
    }

    /// <summary>Calls a method of the session, and gives the bytes of its answer.</summary>
    public Task<ReadOnlyMemory<byte>> CallAsync(string method, object?[] arguments, CancellationToken cancellationToken)
    {
        ObjectDisposedException.ThrowIf(isDisposed != 0, typeof(BrowserModel));
        cancellationToken.ThrowIfCancellationRequested();
        return CallAsync(method, arguments).WaitAsync(cancellationToken);
    }

    public async ValueTask DisposeAsync()
    {
        if (Interlocked.Exchange(ref isDisposed, 1) != 0)
        {
            return;
        }

        try
        {
            await session.InvokeVoidAsync("close");
            await session.DisposeAsync();
        }
        catch (Exception failure) when (failure is JSDisconnectedException or OperationCanceledException)
        {
            // The page has gone, and its Worker with it.
        }
    }

    /// <summary>Blazor adds the script's stack to the message, on further lines.</summary>
    private static Exception BrowserFailure(JSException failure) =>
        new ErrorDetails("io", failure.Message.Split('\n')[0]).ToException();

    private async Task<ReadOnlyMemory<byte>> CallAsync(string method, object?[] arguments)
    {
        ReadOnlyMemory<byte> reply;
        try
        {
            await using var reference =
                await session.InvokeAsync<IJSStreamReference>(method, CancellationToken.None, arguments);
            reply = await ReadAsync(reference);
        }
        catch (JSException failure)
        {
            ThrowIfDisposedMeanwhile();
            throw BrowserFailure(failure);
        }

        ThrowIfDisposedMeanwhile();
        return reply.Span[0] == 0
            ? reply[1..]
            : throw JsonSerializer.Deserialize(reply.Span[1..], ResultsJson.Default.ErrorDetails)!.ToException();
    }

    /// <summary>Blazor ends the circuit for any other exception from a handler, but not for a cancellation.</summary>
    private void ThrowIfDisposedMeanwhile()
    {
        if (isDisposed != 0)
        {
            throw new OperationCanceledException("the model was disposed of before it had answered");
        }
    }

    private static async Task<ReadOnlyMemory<byte>> ReadAsync(IJSStreamReference reference)
    {
        if (reference.Length > MaxReplyBytes)
        {
            var message = $"the answer is larger than {MaxReplyBytes >> 20} MiB; ask for less at a time";
            throw new ErrorDetails("limit", message).ToException();
        }

        await using var stream = await reference.OpenReadStreamAsync(MaxReplyBytes);
        // It grows with the bytes that arrive, and not with the length that the browser claims.
        using var reply = new MemoryStream();
        await stream.CopyToAsync(reply);
        return reply.GetBuffer().AsMemory(0, (int)reply.Length);
    }
}

/// <summary>Takes the browser's reports of progress.</summary>
internal sealed class ProgressListener(IProgress<LoadProgress> progress)
{
    [JSInvokable]
    public void Report(LoadProgress report) => progress.Report(report);
}
