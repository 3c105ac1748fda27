#pragma once

#include "engine/findings/Coloring.h"

/// Asks ParaView for the facts that the rules in findings/ judge. None of it runs a filter or draws.
namespace pvmcp {

class Frames;

ViewFacts factsOfRenderView(vtkSMProxy* view, Frames& frames, Coloring& coloring);
/// False for the display of a text.
bool showsData(vtkSMProxy* display);
/// The glyphs, tubes and stream seeds of a display.
void addMarkFacts(vtkSMProxy* display, DisplayFacts& facts);
/// The legends, texts and axes grid of a view whose frame and viewport are known.
void addTextFacts(vtkSMProxy* view, ViewFacts& facts);
PlotFacts factsOfPlot(vtkSMProxy* chart, vtkSMProxy* display);

} // namespace pvmcp
