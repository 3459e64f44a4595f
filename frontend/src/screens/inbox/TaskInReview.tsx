import { Link } from "wouter";
import { Notes } from "@/records/review/Notes";
import { NotSubmitted } from "@/records/review/NotSubmitted";
import { useReviews, useSubmissions } from "@/records/review/queries";
import { Verdicts } from "@/records/review/Verdicts";
import { ReviewBar } from "@/records/task/ReviewBar";
import { TaskActions } from "@/records/task/TaskActions";
import { Markdown } from "@/text/Markdown";
import { Reading, TaskCard, type TaskItemProps } from "./Card";

export function TaskInReview({ task, stale }: TaskItemProps) {
  const submission = useSubmissions(task.id).data?.find(({ id }) => id === task.submissionId);
  const review = useReviews(task.id).data?.find(({ submissionId }) => submissionId === task.submissionId);
  return (
    <TaskCard task={task}>
      <ReviewBar task={task} stale={stale} more={<TaskActions task={task} stale={stale} />} />
      {submission && (
        <Reading label="Result">
          <div className="flex flex-col gap-3">
            {review && review.status !== "outdated" && <Verdicts review={review} brief />}
            <NotSubmitted submission={submission} />
            <Notes notes={submission.notes} />
            {submission.summary && <Markdown text={submission.summary} />}
            <Link href={`/tasks/${task.key}?tab=changes`} className="w-fit text-accent hover:underline">
              See the changes
            </Link>
          </div>
        </Reading>
      )}
    </TaskCard>
  );
}
