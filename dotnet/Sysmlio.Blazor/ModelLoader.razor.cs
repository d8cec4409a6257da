using Microsoft.AspNetCore.Components;
using Microsoft.JSInterop;

namespace Sysmlio.Blazor;

/// <summary>
/// Loads a URL or the files that the user chooses, inside the browser. It shows progress, a way to cancel, and errors.
/// </summary>
/// <remarks>
/// It owns each model that it gives to <see cref="OnLoaded"/>, and disposes of that when it has given the next, or is
/// itself disposed of. It needs an interactive render mode.
/// </remarks>
public sealed partial class ModelLoader : IAsyncDisposable
{
    private ElementReference fileInput;
    private bool isInteractive;
    private string? requestedUrl;
    private CancellationTokenSource? running;
    private LoadProgress progress;
    private SysmlException? failure;
    private BrowserModel? model;

    /// <summary>What to load, now and whenever it changes. Without it, the user chooses files.</summary>
    [Parameter]
    public string? Url { get; set; }

    /// <summary>Headers for the request of <see cref="Url"/>, such as <c>Authorization</c>.</summary>
    [Parameter]
    public IReadOnlyDictionary<string, string>? Headers { get; set; }

    /// <summary>Limits, and whether to skip derived values.</summary>
    [Parameter]
    public LoadOptions? Options { get; set; }

    /// <summary>The words beside the file chooser.</summary>
    [Parameter]
    public string FileLabel { get; set; } = "Open a model";

    /// <summary>Gets each model that has been loaded.</summary>
    [Parameter]
    public EventCallback<BrowserModel> OnLoaded { get; set; }

    /// <summary>Is told why a load failed. The last model stays open.</summary>
    [Parameter]
    public EventCallback<SysmlException> OnError { get; set; }

    [Inject]
    private IJSRuntime Js { get; set; } = null!;

    private long? Percent => progress.TotalBytes > 0 ? 100 * progress.Bytes / progress.TotalBytes : null;

    /// <summary>Ends the load that is running, if one is. The last model stays open.</summary>
    public void Cancel() => running?.Cancel();

    /// <inheritdoc/>
    public async ValueTask DisposeAsync()
    {
        Cancel();
        await using var last = model;
        model = null;
    }

    /// <inheritdoc/>
    protected override async Task OnAfterRenderAsync(bool firstRender)
    {
        // This is the first moment at which the browser can be called, and it never comes while prerendering. A file
        // that was chosen before it would be lost.
        if (!isInteractive)
        {
            isInteractive = true;
            StateHasChanged();
        }

        if (Url == requestedUrl)
        {
            return;
        }

        requestedUrl = Url;
        Cancel();
        if (Url is { } url)
        {
            await LoadAsync((listener, token) => BrowserModel.LoadAsync(Js, url, Headers, Options, listener, token));
        }
    }

    private async Task LoadChosenFilesAsync(ChangeEventArgs change)
    {
        if (change.Value is not "")
        {
            await LoadAsync((listener, token) => BrowserModel.LoadAsync(Js, fileInput, Options, listener, token));
        }
    }

    private async Task LoadAsync(Func<IProgress<LoadProgress>, CancellationToken, Task<BrowserModel>> load)
    {
        Cancel();
        using var thisLoad = new CancellationTokenSource();
        (running, progress, failure) = (thisLoad, default, null);
        StateHasChanged();
        var listener = new Progress<LoadProgress>(report =>
        {
            if (running == thisLoad)
            {
                progress = report;
                StateHasChanged();
            }
        });

        BrowserModel? loaded = null;
        SysmlException? error = null;
        try
        {
            loaded = await load(listener, thisLoad.Token);
        }
        catch (SysmlException caught)
        {
            error = caught;
        }
        catch (Exception caught) when (caught is OperationCanceledException or JSDisconnectedException)
        {
            // The user, a newer load or the end of the page has stopped this one, and there is nothing to report.
        }
        finally
        {
            running = running == thisLoad ? null : running;
            StateHasChanged();
        }

        if (loaded is not null)
        {
            await (thisLoad.IsCancellationRequested ? loaded.DisposeAsync().AsTask() : ReplaceModelAsync(loaded));
        }
        else if (error is not null && !thisLoad.IsCancellationRequested)
        {
            failure = error;
            StateHasChanged();
            await OnError.InvokeAsync(error);
        }
    }

    private async Task ReplaceModelAsync(BrowserModel loaded)
    {
        // The page may use the old model until it has been given the new one.
        await using var old = model;
        model = loaded;
        try
        {
            await OnLoaded.InvokeAsync(loaded);
        }
        catch (ObjectDisposedException) when (model != loaded)
        {
            // A newer model or the end of the page has taken this one from the handler, which is no fault of that.
        }
    }
}
