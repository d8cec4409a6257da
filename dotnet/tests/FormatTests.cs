using Sysmlio;
using static Tests.Inputs;

namespace Tests;

internal static class FormatTests
{
    public static void XmiReadsBackAsTheSameModel()
    {
        using var model = Model.Load(Drone);
        using var copy = Model.Load(Written(model, new() { Format = ModelFormat.Xmi }));
        Check.True(model.Diff(copy).IsEmpty);
    }

    public static void AnArchiveHasAProjectAndLimits()
    {
        using var model = Model.Load(Drone);
        var archive = Written(model, new() { Format = ModelFormat.Kpar });
        using var copy = Model.Load(archive);
        Check.Equal("SurveyDrone", copy.Projects().Single().GetProperty("name").GetString());
        foreach (var options in new LoadOptions[] { new() { MaxArchiveEntries = 2 }, new() { MaxUnpackedBytes = 9 } })
        {
            var error = Check.Throws<ReadException>(() => Model.Load(archive, options));
            Check.True(error.Message.Contains("the archive", StringComparison.Ordinal));
        }
    }
}
