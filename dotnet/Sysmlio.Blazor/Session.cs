using System.Text.Json;
using Microsoft.JSInterop;

namespace Sysmlio.Blazor;

/// <summary>The connection to one Worker, through js/blazor/src/session.ts.</summary>
/// <remarks>
/// No call into the browser gets the caller's token, since its result would then never be disposed of. The caller just
/// stops waiting. An empty token is passed all the same, because that turns off Blazor Server's timeout of a minute.
/// </remarks>
internal sealed class Session(IJSObjectReference session) : IAsyncDisposable
{
    private const string ModulePath = "./_content/Sysmlio.Blazor/session.js";

    private int isDisposed;

    public static async Task<Session> StartAsync(IJSRuntime js)
    {
        try
        {
            await using var module = await js.InvokeAsync<IJSObjectReference>("import", ModulePath);
            return new Session(await module.InvokeAsync<IJSObjectReference>("createSession"));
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
        byte[] reply;
        try
        {
            await using var reference =
                await session.InvokeAsync<IJSStreamReference>(method, CancellationToken.None, arguments);
            await using var stream = await reference.OpenReadStreamAsync(Array.MaxLength);
            reply = new byte[reference.Length];
            await stream.ReadExactlyAsync(reply);
        }
        catch (JSException failure)
        {
            ObjectDisposedException.ThrowIf(isDisposed != 0, typeof(BrowserModel));
            throw BrowserFailure(failure);
        }

        return reply[0] == 0
            ? reply.AsMemory(1)
            : throw JsonSerializer.Deserialize(reply.AsSpan(1), ResultsJson.Default.ErrorDetails)!.ToException();
    }
}

/// <summary>Takes the browser's reports of progress.</summary>
internal sealed class ProgressListener(IProgress<LoadProgress> progress)
{
    [JSInvokable]
    public void Report(LoadProgress report) => progress.Report(report);
}
