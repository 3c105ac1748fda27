#pragma once

#include "engine/findings/Coloring.h"

/// Asks ParaView for the facts that the rules in findings/ judge. None of it runs a filter or draws.
namespace pvmcp {

class Frames;

/// All but its frame and its texts.
ViewFacts factsOfRenderView(vtkSMProxy* view, const PixelBox& viewport, Coloring& coloring);
/// As it is on screen.
ViewFacts factsOfRenderView(vtkSMProxy* view, Frames& frames, Coloring& coloring);
/// False for the display of a text.
bool showsData(vtkSMProxy* display);
/// The glyphs, tubes and stream seeds of a display.
void addMarkFacts(vtkSMProxy* display, DisplayFacts& facts);
/// The legends, texts and axes grid of a view whose other facts are known. They have boxes only if it `isDrawn`.
void addTextFacts(vtkSMProxy* view, bool isDrawn, ViewFacts& facts);
PlotFacts factsOfPlot(vtkSMProxy* chart, vtkSMProxy* display);

} // namespace pvmcp
