using Microsoft.AspNetCore.Components;
using Sysmlio.Blazor;

namespace Sample.Components;

/// <summary>A part of the page that asks one model. Its questions end when it leaves the page.</summary>
public abstract class ModelPanel : ComponentBase, IDisposable
{
    private readonly CancellationTokenSource removal = new();

    [Parameter]
    [EditorRequired]
    public BrowserModel Model { get; set; } = null!;

    /// <summary>Blazor does not count a handler that was cancelled as one that failed.</summary>
    protected CancellationToken Removed => removal.Token;

    public void Dispose()
    {
        removal.Cancel();
        GC.SuppressFinalize(this);
    }
}
