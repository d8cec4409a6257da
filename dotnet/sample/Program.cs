// A Blazor Server application. The models that it shows stay in the browser.

using Sample.Components;

var builder = WebApplication.CreateBuilder(args);
// This finds the package's scripts when the application is run without being published.
builder.WebHost.UseStaticWebAssets();
builder.Services.AddRazorComponents().AddInteractiveServerComponents();

var app = builder.Build();
app.UseStaticFiles();
app.UseAntiforgery();
app.MapRazorComponents<App>().AddInteractiveServerRenderMode();
app.Run();
